import { Box, Braces, File, FileCode, FileText, Image, type LucideIcon, Network, Shapes } from "lucide-react";
import type { ReactNode } from "react";

const ICONS: [RegExp, LucideIcon, color: string][] = [
  [/\.(ya?ml|bddl)$/i, FileText, "--accent"],
  [/\.json$/i, Braces, "--accent"],
  [/\.(xml|mjcf|urdf)$/i, Box, "--warn"],
  [/\.(ts|js|py)$/i, FileCode, "--good"],
  [/\.onnx$/i, Network, "--good"],
  [/\.(obj|stl|msh)$/i, Shapes, "--text-muted"],
  [/\.(png|ktx)$/i, Image, "--text-muted"],
];

export function FileIcon({ path }: { path: string }): ReactNode {
  const [, Icon = File, color = "--text-muted"] = ICONS.find(([pattern]) => pattern.test(path)) ?? [];
  return <Icon style={{ color: `var(${color})` }} />;
}
