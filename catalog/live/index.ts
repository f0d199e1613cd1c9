export { DEFAULT_REFRESH_MS, LiveCatalog, type LiveView } from "./live-catalog.ts";
export { MAX_TIMER_MS } from "./schedule.ts";
