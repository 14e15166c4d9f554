// What a notification says, and what it keeps to itself.
import { masked, shown } from "../../lib/agents/text.ts";
import { noticeOf } from "../../lib/marks/panes.ts";
import { assert } from "../support/assert.ts";

Deno.test("what looks like a key or a password is masked", () => {
  const cases = [
    'curl -H "Authorization: Bearer SECRET" https://example.com',
    "curl -H 'X-Api-Key: SECRET'",
    "curl -u me:SECRET https://example.com",
    "psql postgres://me:SECRET@db/shop",
    "AWS_SECRET_ACCESS_KEY=SECRET make deploy",
    'PGPASSWORD="a SECRET" psql',
    "deploy --token SECRET --password=SECRET",
    "mysql -u root -pSECRET shop",
    "https://example.com/?api_key=SECRET&page=2",
    '{"client_secret": "SECRET"}',
    "I used sk-ant-api03-SECRETaaaaaaaa and ghp_SECRETaaaaaaaaaaaa.",
    "echo a1b2c3d4SECRETe5f6a7b8c9d0e1f2",
    "The password is SECRET",
  ];
  for (const text of cases) assert.doesNotMatch(masked(text), /SECRET(?!_)/, text);
  assert.equal(masked(cases[0]), 'curl -H "Authorization: Bearer •••" https://example.com');
});

Deno.test("ordinary commands are left as they are", () => {
  const cases = [
    "rm -rf /tmp/build2026/reports",
    "mkdir -p src/components",
    "git push origin task-refunds",
    "ssh -p 22 host",
  ];
  assert.deepEqual(cases.map(masked), cases);
});

Deno.test("a long text is never cut inside an emoji", () => {
  assert.equal(shown("ab👩‍👩‍👧‍👦cd", 3), "ab👩‍👩‍👧‍👦…");
});

Deno.test("a notification says the agent's words once, masked, and not at all if they are turned off", () => {
  const event = { title: "shop", project: "shop", label: "Claude Code", status: "asking", wants: "to run `ls`" };
  const text = (changes, withWords = true) => Object.values(noticeOf({ ...event, ...changes }, withWords)).join(" | ");
  assert.equal(text({}), "shop wants to run `ls` | Claude Code is waiting for you.");
  assert.equal(text({}, false), "shop needs you | Claude Code is waiting for you.");
  assert.equal(
    text({ wants: "to run `deploy --token abc123 && echo it has been done`" }),
    "shop needs you | It wants to run `deploy --token ••• ＆＆ echo it has been done`",
  );
});
