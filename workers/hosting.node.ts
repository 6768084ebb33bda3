import { EnvHost } from "../src/evaluator/hosting/env-host.ts";
import { answerCalls } from "../src/ipc/node-child.node.ts";

answerCalls(new EnvHost());
