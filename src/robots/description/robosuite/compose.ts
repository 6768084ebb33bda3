import type { FileSource } from "../../../files/file-source.ts";
import { smallTexture } from "../../../files/small-texture.ts";
import { childrenNamed, descendants, element, type XmlNode } from "../../../physics/model/xml.ts";
import { MODELS } from "./arms.ts";
import { contentOf, elementsOf, isCollisionGeom, readAsset, readPiece, set } from "./piece.ts";

/** All else of a piece, such as its options, is lost. */
const MERGED = ["asset", "worldbody", "actuator", "sensor", "tendon", "equality", "contact"];
/** Seconds. */
const TIMESTEP = 0.002;
/** robosuite's renderer leaves out collision geoms and markers. Other viewers leave out this group. */
const UNSEEN_GROUP = 3;

/** robosuite's base model with the content of `pieces`, in their order. Without `visuals`, no look is even read. */
export async function compose(files: FileSource, pieces: readonly XmlNode[], visuals: boolean): Promise<XmlNode> {
  const scene = await readPiece(files, `${MODELS}/base.xml`);
  const [compiler] = childrenNamed(scene, "compiler");
  delete compiler.attributes.meshdir;
  set(compiler, { inertiagrouprange: [UNSEEN_GROUP, UNSEEN_GROUP] });
  set(childrenNamed(scene, "option")[0], { timestep: TIMESTEP });

  const sections = MERGED.map((name) =>
    element(
      name,
      scene.place,
      {},
      pieces.flatMap((piece) => contentOf(piece, name)),
    ),
  );
  const [assets, world] = sections;
  scene.children.push(...sections);
  if (!visuals) removeLooks(world);
  for (const geom of elementsOf(world, "geom").filter(isCollisionGeom)) {
    set(geom, { group: UNSEEN_GROUP });
    delete geom.attributes.material;
  }
  for (const site of elementsOf(world, "site")) if (site.attributes.group !== "2") set(site, { group: UNSEEN_GROUP });

  assets.children = assetsInUse(assets.children, world, visuals);
  await Promise.all(
    assets.children.map(async (asset) => {
      const { file: path } = asset.attributes;
      if (path) asset.files = { file: { path, bytes: await readAsset(files, path) } };
    }),
  );
  return scene;
}

/** Textures are scaled only for a scene that will be compiled, since decoding them is slow. */
export async function shrinkTextures(scene: XmlNode): Promise<void> {
  for (const { files } of elementsOf(scene, "texture")) {
    if (files?.file) files.file = { ...files.file, bytes: await smallTexture(files.file.bytes) };
  }
}

/** Keeps a site in sight. */
export function showSite(site: XmlNode): void {
  set(site, { group: 2 });
}

function removeLooks(world: XmlNode): void {
  const isOnlySeen = (node: XmlNode): boolean =>
    node.name === "geom" &&
    !isCollisionGeom(node) &&
    node.attributes.contype === "0" &&
    node.attributes.conaffinity === "0";
  for (const node of descendants(world)) {
    node.children = node.children.filter((child) => !isOnlySeen(child));
    delete node.attributes.material;
  }
}

/** Of two assets with one tag and name, the first stands. */
function assetsInUse(assets: readonly XmlNode[], world: XmlNode, keepsSky: boolean): XmlNode[] {
  const used = new Set(assets.filter(({ attributes }) => keepsSky && attributes.type === "skybox"));
  function follow({ attributes }: XmlNode): void {
    for (const tag of ["mesh", "material", "texture"]) {
      const asset =
        attributes[tag] && assets.find((each) => each.name === tag && each.attributes.name === attributes[tag]);
      if (!asset) continue;
      used.add(asset);
      follow(asset);
    }
  }
  descendants(world).forEach(follow);
  return assets.filter((asset) => used.has(asset));
}
