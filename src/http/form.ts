import type { DosFile } from "../contract/block.js";
import { refuseOversized } from "../contract/counts.js";
import { refusal } from "../contract/errors.js";
import { parseWith } from "../contract/parse.js";
import { requestSchema, type Request } from "../contract/request.js";
import { withOverlayFiles } from "../oracle/overlay-files.js";
import { groupBy } from "../support/group-by.js";
import { DISK_FIELDS, FORM_FIELDS, type Part } from "./form-fields.js";
import { splitForm } from "./multipart.js";

const ownDrivesSchema = requestSchema.pick({ drives: true });

/** The request that a form spells. A filename is a name on C: and is never opened here. */
export async function parseFormBody(body: Uint8Array, contentType: string): Promise<object> {
  const values: Record<string, unknown> = {};
  const groups = groupBy(await splitForm(body, contentType), ([name]) => name);
  const partsOf = (name: string): Part[] => groups.get(name)?.map(([, part]) => part) ?? [];
  const encoding = partsOf("encoding").find((part) => typeof part === "string");
  for (const name of groups.keys()) {
    const field = FORM_FIELDS.get(name);
    if (!field) {
      const known = [...FORM_FIELDS.keys()].join(", ");
      throw refusal(`The form has the unknown field "${name}". Remove it. The fields are: ${known}.`);
    }
    values[name] = await field.read(name, partsOf(name), encoding);
  }
  const { overlay, ...request } = withDisks(values) as Request & { overlay?: DosFile[] };
  refuseOversized(request);
  return overlay ? withOverlayFiles(request, overlay) : request;
}

/** Moves each uploaded image into `drives`, whose own field may give that drive's other keys, such as `readOnly`. */
function withDisks(values: Record<string, unknown>): Record<string, unknown> {
  const uploaded = Object.entries(DISK_FIELDS).filter(([, field]) => field in values);
  if (uploaded.length === 0) return values;
  const others = Object.entries(values).filter(([name]) => !uploaded.some(([, field]) => field === name));
  const own = parseWith(ownDrivesSchema, { drives: values.drives }).drives;
  const disks = uploaded.map(([drive, field]) => [drive, { ...own?.[drive], ...(values[field] as object) }]);
  return { ...Object.fromEntries(others), drives: { ...own, ...Object.fromEntries(disks) } };
}
