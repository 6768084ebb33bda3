import { adapterError } from "../src/evaluator/adapters/adapter-spaces.ts";
import { createJavaScriptHost } from "../src/evaluator/adapters/javascript-host.ts";
import { answerCalls } from "../src/evaluator/hosting/process.ts";

answerCalls(createJavaScriptHost(), (method) => adapterError(`must return plain data from ${method}`));
