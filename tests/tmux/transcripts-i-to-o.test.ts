import { testTranscripts } from "../support/transcripts.ts";

testTranscripts(/^[i-o]/);
