export const KIT_URI = "dos-oracle://docs/probes";
export const CATALOGUE_URI = "dos-oracle://catalogue";
const FIDELITY_URI = "dos-oracle://docs/fidelity";

/** The pages of the manual that are resources. */
export const PAGES = [
  {
    name: "probe-kit",
    uri: KIT_URI,
    file: "probes.md",
    title: "The probe kit",
    description: "Every macro of probe.inc, and how to write a probe.",
  },
  {
    name: "fidelity",
    uri: FIDELITY_URI,
    file: "fidelity.md",
    title: "Fidelity",
    description: "Where the emulated PC differs from a real one, and what each caveat means.",
  },
  {
    name: "suite-format",
    uri: "dos-oracle://docs/suite-format",
    file: "suite-format.md",
    title: "The format of a suite",
    description: "A suite's files, and the keys of oracle.json and NAME.case.json.",
  },
];

export const INSTRUCTIONS =
  "A real DOS in an emulator, for when you need to know what DOS does. Ask it instead of recalling: a call takes " +
  "milliseconds and always gives the same answer. run_probe asks the kernel (INT 21h), run_commands asks the shell, " +
  "compare shows where two systems differ, and list_images names them. A result's caveat marks an answer that a " +
  `real PC might not give: ${FIDELITY_URI} explains each. ${CATALOGUE_URI} has answers that are measured already.`;

export const SUITE_INSTRUCTIONS =
  "If you are writing a DOS: save a probe in the suite, record_suite records the reference's answer, and check_suite " +
  "builds and scores your DOS. why finds the call behind a failure. To look closer, run the case's file by path, with " +
  "suite in place of image, and with trace. coverage shows what no case runs, and explore and find_differences make " +
  "new cases. The work is done when gate passes.";

export const CLEAN_MACHINE =
  "Every call starts a clean machine in C:\\ and keeps nothing: send what it needs in files. A hang, crash or " +
  "unanswered prompt is a normal result, with the output so far.";

export const KIT_EXAMPLE = `%include "probe.inc"
make_dir "D"
make_file "A.TXT", "text"
ask "directory", 56h, dx="D", di="E"
try "control, a file", 56h, dx="A.TXT", di="B.TXT"
try "control, missing", 56h, dx="NONE", di="X"
show_paths "D", "E", "B.TXT"`;

/** With the rest of run_probe's description, it must fit the 2,048 characters that Claude Code shows. */
export const KIT_SUMMARY = `probe.inc, a macro kit, can always be included, and sets org 100h. Ask one question, with controls:
${KIT_EXAMPLE}

dos FN, reg=value...   INT 21h. FN is AH (3Dh) or AX (3D02h). A "string" for a 16-bit register is its address. bx=ax passes on a handle.
ask "label", FN, ...   dos, then prints label: CF=1 AX=0002
try "label", FN, ...   dos, then prints label: ok, or label: error 0002
must FN, ...   dos, for set-up: on carry, says so and exits with 99
show "label", cf, zf, ax, dl, size=[buf+2], attr=byte [buf]   values in hex
show_text "label", [seg:]address[, length]   ASCIIZ without a length
show_bytes "label", [seg:]address, length   a hex dump
show_paths "P"...   whether each is a file, a directory or missing
say "text"
make_dir "P"
make_file "P"[, content]
finish [code]   exits; put it before your own data
Printing is a DOS call too, so read AH=59h first. Macros change no register or flag but those of their DOS call, and mix with plain instructions. Full reference: ${KIT_URI}`;

const METHOD = `Settle a question about DOS by measuring it with the dos-oracle tools, never from memory.

1. Choose the system. list_images names them, and an answer holds only for the image that gave it.
2. Ask the layer being implemented. For the kernel, make the INT 21h call with run_probe. For the shell, use \
run_commands. The shell refuses things that the kernel does: on DR DOS 6.0, REN will not rename a directory, and \
INT 21h AH=56h will.
3. Ask one question a probe. Set up what it needs, make the call, and print a labelled line with carry and the \
registers that matter. ${KIT_URI} lists the macros.
4. Put controls beside it: the same call on a case that must succeed, and on one that must fail. If a control \
surprises you, the probe is wrong, and its answer means nothing yet.
5. Check the effect as well as the return code: look for the file, read it back, or collect it.
6. Read the whole result. An outcome other than completed, a processor exception or a caveat changes what the \
output means. trace shows each DOS call with its result.
7. To learn whether it is this DOS or every DOS, put the same probe to several with compare.
8. Report the image, the probe and its exact output, and keep the probe as a test. Say which cases you did not measure.`;

export function methodPrompt(question: string | undefined): string {
  return question ? `${METHOD}\n\nThe question: ${question}` : METHOD;
}
