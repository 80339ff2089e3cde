/** In a content script a stylesheet is bundled as text. */
declare module "*.css" {
  const text: string;
  export default text;
}
