<!-- Playground halves this scene's physics step when it loads it. -->
<mujoco model="aloha peg insertion">
  <include file="@playground/mujoco_playground/_src/manipulation/aloha/xmls/mjx_single_peg_insertion.xml"/>
  <compiler meshdir="@playground/mujoco_playground/_src/manipulation/aloha/xmls/assets"
    texturedir="@playground/mujoco_playground/_src/manipulation/aloha/xmls/assets"/>
  <option timestep="0.0025"/>
</mujoco>
