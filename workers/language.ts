import { expose } from "comlink";
import { LanguageHost } from "../src/studio/language/language-host.ts";

expose(new LanguageHost());
