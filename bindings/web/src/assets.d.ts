/** What the bundler makes of files that are no scripts. */

declare module "*.bin" {
  const address: string;
  export default address;
}

declare module "*.txt" {
  const text: string;
  export default text;
}
