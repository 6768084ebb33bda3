declare module "*?assemblyscript" {
  /** The compiled module, from scripts/assemblyscript-plugin.js. */
  const base64: string;
  export default base64;
}
