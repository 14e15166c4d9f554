export interface Finding {
  /** Only a problem makes the checkup fail. */
  status: "ok" | "note" | "problem";
  detail: string;
  mend?: string;
}

export function ok(detail: string): Finding {
  return { status: "ok", detail };
}

export function note(detail: string, mend?: string): Finding {
  return { status: "note", detail, mend };
}

export function problem(detail: string, mend: string): Finding {
  return { status: "problem", detail, mend };
}
