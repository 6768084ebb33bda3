import { createJavaScriptHost } from "../src/evaluator/adapters/javascript-host.ts";
import { answerCalls } from "../src/evaluator/hosting/thread.ts";

answerCalls(createJavaScriptHost());
