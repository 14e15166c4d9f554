/** The version that we answer as. */
export const VERSION = "3.5a";
