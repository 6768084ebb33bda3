import { config } from "zod/v4/core";

// The page's policy forbids eval, and Firefox reports even zod's test for it as an error.
config({ jitless: true });
