import { withOneScan } from "../../scan/patterns.ts";
import * as listed from "./list.ts";

/** These have a list of their own, since a server loads no others. */
export const safetyRules = withOneScan(Object.values(listed));
