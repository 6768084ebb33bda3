import { type ComponentType, lazy } from "react";

interface Panel {
  id: string;
  title: string;
  /** Mounted when it is first shown, and kept from then on. The first panel is always mounted. */
  Component: ComponentType;
}

/** The tabs under the viewport. Each gets a palette entry and the shortcut Alt with its number. */
export const PANELS: readonly Panel[] = [
  { id: "practice", title: "Practice", Component: lazy(() => import("../practice/PracticePanel.tsx")) },
  { id: "parameters", title: "Parameters", Component: lazy(() => import("../manifest-form/ParametersPanel.tsx")) },
  { id: "submit", title: "Submit", Component: lazy(() => import("../submit/SubmitPanel.tsx")) },
  { id: "doctor", title: "Doctor", Component: lazy(() => import("../doctor/DoctorPanel.tsx")) },
  { id: "study", title: "Study", Component: lazy(() => import("../study/StudyPanel.tsx")) },
  { id: "contribute", title: "Contribute", Component: lazy(() => import("../contribute/ContributePanel.tsx")) },
];
