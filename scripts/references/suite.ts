import { FAILURE_KINDS } from "../../src/contract/check.js";
import { CANDIDATE_FORMS, caseOptionsSchema, configSchema } from "../../src/suite/config.js";
import { code, keyTable, table } from "./tables.js";

export function suiteReference(): string[] {
  const { image, disk, command } = CANDIDATE_FORMS;
  return [
    "## oracle.json",
    "Its paths are relative to its folder. Its commands run there, in the system's shell.",
    keyTable(configSchema),
    "A `candidate` with `image`:",
    keyTable(image),
    "One with `disk` takes `launch`, `loadSegment` and `symbols` too:",
    keyTable(disk.pick({ disk: true })),
    "One with `command`:",
    keyTable(command),
    "## NAME.case.json",
    "It takes the [keys of a request](http.md#v1run), except `image`, `program` and `source`. It also takes these:",
    keyTable(caseOptionsSchema.pick({ overlay: true, masks: true, require: true, comment: true })),
    "## Failures",
    "`check --json` and `--junit` have every failure, with its kind:",
    table(
      ["kind", "meaning"],
      Object.entries(FAILURE_KINDS).map(([kind, meaning]) => [code(kind), meaning]),
    ),
  ];
}
