import { createJavaScriptHost } from "../src/evaluator/adapters/javascript-host.ts";
import { answerEvaluator } from "../src/evaluator/adapters/javascript-process.ts";

answerEvaluator(createJavaScriptHost());
