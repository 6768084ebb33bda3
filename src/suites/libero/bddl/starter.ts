/** A small task to begin from. */
export const STARTER_PROBLEM = `(define (problem LIBERO_Kitchen_Tabletop_Manipulation)
  (:domain robosuite)
  (:language Put the bowl on the plate)

  ; Ranges are xmin ymin xmax ymax, in metres from the middle of the table. The robot faces +x.
  (:regions
    (bowl_region
      (:target kitchen_table)
      (:ranges ((-0.1 -0.15 0 -0.05))))
    (plate_region
      (:target kitchen_table)
      (:ranges ((0 0.15 0.1 0.25)))))

  (:fixtures
    kitchen_table - kitchen_table)

  (:objects
    bowl_1 - white_bowl
    plate_1 - plate)

  (:obj_of_interest bowl_1 plate_1)

  (:init
    (On bowl_1 kitchen_table_bowl_region)
    (On plate_1 kitchen_table_plate_region))

  (:goal
    (And (On bowl_1 plate_1))))
`;
