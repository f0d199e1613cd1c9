export { catalogPartAt as locate } from "../sources/tree/find-root.ts";
