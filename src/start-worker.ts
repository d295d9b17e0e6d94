// The entry of a worker thread.
import { loadQuick } from "./load-quick.js";

await loadQuick().startWorker();
