// Arguments that several declarations share.
import { name, names, number, withDefault } from "./value-type.ts";

export const body = name("frame", "A body or a site.");
export const joint = name("joint", "A hinge or a slide.");
export const robot = withDefault("robot", name("base", "Whose base is read: the evaluated robot, or a root body."));
export const weight = withDefault(1, number("", "Multiplies the term."));
export const particles = names("frame", "The bodies that are counted.");
export const container = name("frame", "The body or site at the centre of the box.");
export const tiltTolerance = withDefault(
  0.15,
  number("1 − cos θ", "The tilt, for a lean of θ from the vertical: 0.15 is 31.8° and 1 is 90°.", { min: 0, max: 2 }),
);

/** A box in the world's axes, whatever its container's rotation and shape. */
export const containerBox = {
  xy_tol: withDefault(0.15, number("m", "Half the box's width in x and in y.", { min: 0 })),
  z_tol: withDefault(0.15, number("m", "Half the box's height.", { min: 0 })),
};
