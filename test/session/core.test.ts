import { describeCore } from "../core/index.js";
import { testOracle } from "../support/guests.js";

describeCore(await testOracle(), "freedos");
