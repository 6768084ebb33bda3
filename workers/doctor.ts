import { expose } from "comlink";
import { DoctorHost } from "../src/studio/doctor/doctor-host.ts";

expose(new DoctorHost());
