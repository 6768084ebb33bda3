import { adapterError } from "../src/evaluator/adapters/adapter-spaces.ts";
import { createJavaScriptHost } from "../src/evaluator/adapters/javascript-host.ts";
import { answerCalls } from "../src/ipc/node-child.node.ts";

answerCalls(createJavaScriptHost(), (method) => adapterError(`must return plain data from ${method}`));
