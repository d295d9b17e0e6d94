import { render } from "preact";
import { CheckReport } from "./check/report.js";
import { CoverageReport } from "./coverage/report.js";
import { readData } from "./data.js";

const data = readData();
document.title = `${data.suite}: ${data.kind === "check" ? data.summary : "coverage"}`;
render(
  data.kind === "check" ? <CheckReport page={data} /> : <CoverageReport page={data} />,
  document.getElementById("page")!,
);
