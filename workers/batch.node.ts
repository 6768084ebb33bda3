import { SlicedEpisodes } from "../src/evaluator/sharing/sliced-episodes.ts";
import { answerCalls } from "../src/ipc/node-child.node.ts";

answerCalls(new SlicedEpisodes());
