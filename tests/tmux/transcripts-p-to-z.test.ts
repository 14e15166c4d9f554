import { testTranscripts } from "../support/transcripts.ts";

testTranscripts(/^[^a-o]/);
