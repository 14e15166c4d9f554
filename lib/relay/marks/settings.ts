// The [marks] table of config.toml.

export interface MarkSettings {
  enabled: boolean;
  /** These four are the marks on tabs. */
  asking: boolean;
  /** If it is not set, it follows `finished`. */
  failed?: boolean;
  finished: boolean;
  working: boolean;
  notifications: boolean;
  /** Whether a notification says what the agent wants. */
  notifyWants: boolean;
  userVariables: boolean;
}

export const STANDARD_MARKS: Readonly<MarkSettings> = {
  enabled: true,
  asking: true,
  finished: true,
  working: true,
  notifications: true,
  notifyWants: true,
  userVariables: true,
};

/** Whether there is any reason to watch the agents. */
export function showsAnything({ enabled, notifyWants: _, ...parts }: MarkSettings): boolean {
  return enabled && Object.values(parts).includes(true);
}
