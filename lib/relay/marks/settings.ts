// The [marks] table of config.toml.

export interface MarkSettings {
  enabled: boolean;
  /** These three are the marks on tabs. */
  asking: boolean;
  finished: boolean;
  working: boolean;
  notifications: boolean;
  userVariables: boolean;
}

export const STANDARD_MARKS: Readonly<MarkSettings> = {
  enabled: true,
  asking: true,
  finished: true,
  working: true,
  notifications: true,
  userVariables: true,
};

/** Whether there is any reason to watch the agents. */
export function showsAnything({ enabled, ...parts }: MarkSettings): boolean {
  return enabled && Object.values(parts).includes(true);
}
