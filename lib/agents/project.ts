// The project that a folder belongs to, and its branch. Both are read from git's files, so that no program is started.
import { absolute, basename, dirname, readText, stat } from "../os/paths.ts";

const SHORT_HASH = 7;

/** The top of the checkout that holds a folder. A home folder that is kept in git is not everything's project. */
function checkoutOf(directory: string, home: string): string | undefined {
  for (let folder = directory; folder.startsWith("/") && folder !== "/" && folder !== home; folder = dirname(folder)) {
    if (stat(`${folder}/.git`)) return folder;
  }
  return undefined;
}

/** In a worktree or a submodule, .git is a file that names the real folder. */
function gitFolderOf(checkout: string): string {
  return absolute(readText(`${checkout}/.git`)?.match(/^gitdir: (.*)/)?.[1] ?? ".git", checkout);
}

/** The top of the worktree that holds a folder, if git has it locked. */
export function lockedWorktree(directory: string): string | undefined {
  const checkout = checkoutOf(directory, "/");
  return checkout && stat(`${gitFolderOf(checkout)}/locked`) ? checkout : undefined;
}

/** The name of the checkout's folder, or else of the folder itself. The home folder and the root are no project. */
export function projectOf(directory: string, home: string): string | undefined {
  if (["", "/", home].includes(directory)) return undefined;
  return basename(checkoutOf(directory, home) ?? directory);
}

/** The branch that is checked out, or the start of the commit's hash if none is. */
export function branchOf(directory: string, home: string): string | undefined {
  const checkout = checkoutOf(directory, home);
  if (checkout === undefined) return undefined;
  const head = readText(`${gitFolderOf(checkout)}/HEAD`) ?? "";
  const branch = head.match(/^ref: refs\/heads\/(.*)/)?.[1];
  // A repository that keeps its refs in a reftable has this placeholder in HEAD.
  if (branch === ".invalid") return undefined;
  return branch ?? head.match(/^[0-9a-f]{40}/)?.[0].slice(0, SHORT_HASH);
}
