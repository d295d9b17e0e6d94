/**
 * Each symbol has its forms, one to a line, or else between "¦". `{name}` stands for a form of that symbol, and "3×" before
 * a form makes it three times as likely. "↵" starts a further line.
 */
export type Grammar = Record<string, string>;

/** What commands are given. */
export const OPERANDS: Grammar = {
  word: "4×alpha¦2×beta¦Gamma¦DELTA¦1¦alphabeta¦a¦é¦ON¦off",
  text: `8×{word}¦3×{word} {word}¦{word}  {word} ¦{word}{mark}{word}¦{mark}{word}¦{word}{mark}¦"{word} {word}"¦"{word}{pipe}{word}"¦"{word}¦{percent}¦{mark}`,
  mark: `,¦;¦=¦.¦/¦\\¦:¦+¦"¦'¦(¦)¦[¦]¦*¦?¦$¦%¦@¦!¦&¦^¦-¦_¦~¦#¦==`,
  pipe: ">¦<¦|¦>>",
  gap: "6× ¦2×  ¦,¦;¦=¦ , ¦ = ",
  blank: "3×¦2× ¦  ",
  variable: "5×A¦2×a¦2×AB¦B¦ABC¦A B¦1¦é¦LONGNAME_ALPHA_BETA",
  percent: "4×%{variable}%¦%¦%%¦%%{variable}%%¦%{variable}¦%NONE%¦2×%{digit}¦%A%%B%¦%%%A%",
  digit: "0¦4×1¦2×2¦3¦9",
  level: "2×0¦2×1¦2¦7¦9¦10¦99¦127¦128¦200¦255¦256",
  long: "{forty}{forty}¦{forty}{forty}{forty}¦{forty} {forty} {forty}¦{forty}",
  forty: "alphaalphaalphaalphaalphaalphaalphaalpha¦beta beta beta beta beta beta beta beta ",

  file: `
    6×A.TXT¦4×AB.TXT¦4×Z.DAT¦2×LONGNAME.DOC¦2×EMPTY¦2×LOCKED.TXT¦HIDDEN.DOC¦SYSTEM.DOC¦2×SUB\\A.TXT¦SUB\\C¦\\A.TXT¦3×{new}
    D:A.TXT¦D:\\SUB\\DEEP\\D.DAT¦..\\AB.TXT¦.\\A.TXT¦SUB\\..\\Z.DAT¦a.txt¦EMPTY.¦LONGNAMES.DOCS¦SUB/A.TXT`,
  new: "5×N.TXT¦2×N¦M.BAK¦n.bak¦SUB\\N.TXT¦\\N.TXT¦D:N",
  name: "4×N.TXT¦2×N¦M.BAK¦AB.TXT¦A.TXT¦LONGNAMES.BAKS¦N.¦.BAK¦SUB¦é.é",
  wild: `
    4×*.TXT¦2×*.*¦2×*.DOC¦A*.*¦?.*¦A?.TXT¦*¦*.¦*.D??¦2×SUB\\*.*¦SUB\\*¦\\*.DAT¦D:*.TXT¦*.NO¦????????.???¦L*.*¦*B.TXT
    ..\\*.TXT¦VOID.DIR\\*.*¦NONE\\*.*¦S*.*¦sub\\?.txt`,
  mask: "3×*.BAK¦2×N*.*¦?N.*¦*¦*.*¦N.*¦??X.?Y¦*.¦SUB\\*.BAK¦VOID.DIR\\*.*¦*X.T*",
  folder: `
    5×SUB¦2×VOID.DIR¦2×SUB\\DEEP¦DEEP¦2×..¦.¦2×\\¦\\SUB¦SUB\\¦D:¦D:\\¦D:SUB¦D:\\SUB\\DEEP¦..\\..¦...¦2×NEW¦NEW\\NEW¦sub
    SUB\\.¦..\\SUB¦SUB/DEEP¦\\SUB\\`,
  device: "4×NUL¦2×CON¦PRN¦NUL:¦CON:¦SUB\\NUL¦NONE\\NUL¦NUL.TXT¦LPT1",
  wrong: `
    4×NONE¦2×NONE.TXT¦2×NONE\\A.TXT¦2×Q:A.TXT¦Q:¦Q:\\¦1:A¦A.TXT\\N¦A.B.C¦"A.TXT"¦A[B¦.TXT¦\\\\A.TXT¦A.TXT;ALPHA¦D::¦*\\A.TXT
    SUB\\SUB\\SUB\\SUB\\SUB\\SUB\\SUB\\SUB\\SUB\\SUB\\SUB\\SUB\\SUB\\SUB\\SUB\\SUB\\SUB\\SUB\\A.TXT¦{forty}`,
  any: "6×{file}¦4×{wild}¦3×{folder}¦3×{wrong}",
  switch: "/A¦/B¦/C¦/D¦/L¦/N¦/P¦/Q¦/R¦/S¦/V¦/W¦/X¦/Y¦/Z¦/2¦/¦/a¦/s",
};

/** The internal commands of MS-DOS, DR DOS and FreeCOM. */
const COMMANDS: Grammar = {
  command: `
    16×{copy}¦8×{dir}¦6×{del}¦6×{ren}¦4×{type}¦7×{directory}¦5×{echo}¦5×{set}¦3×{path}¦3×{prompt}¦8×{if}¦6×{for}
    8×{program}¦3×{setting}¦3×{date}¦2×{time}¦3×{other}¦2×{shell}¦2×{internal}{usage}¦{full}¦{password}¦{via}
    {resident}`,

  copy: `
    6×COPY {source} {target}¦2×COPY {source}¦3×COPY {mode} {source} {target}¦4×COPY {source}{modes} {target}{modes}
    5×COPY {part}{plus}{part} {target}{modes}¦2×COPY {part}{plus}{part}¦2×COPY {mode} {part}+{part}+{part} {target}
    COPY {file}{modes}+,,¦COPY {file}+¦3×COPY {wild} {mask}{modes}¦COPY {wild}+{wild} {mask}¦COPY {wild}{modes} {new}
    COPY A.TXT+AB.TXT {same}¦COPY {same} {same}¦COPY {source} {target} {file}¦COPY {source} {target} /C {answers}
    COPY {source}{gap}{target} {switch}¦COPY {device}{modes} {target}¦COPY {file} {new}↵DIR N*.*¦COPY *.DOC{modes} SUB /S
    COPY CON{modes} {new}¦COPY {file} {port}{modes}`,
  source: "9×{file}¦4×{wild}¦{folder}¦{wrong}",
  part: "8×{file}{modes}¦2×Z.DAT{modes}¦{wild}¦{wrong}¦NUL",
  target: "8×{new}¦3×{file}¦3×{folder}¦2×{mask}¦2×{device}¦{wrong}",
  port: "PRN¦AUX¦COM1¦LPT2:",
  same: "2×A.TXT¦AB.TXT¦\\A.TXT¦.¦*.TXT",
  plus: "4×+¦ + ¦ +¦+ ",
  modes: "5×¦2×{mode}¦3× {mode}¦{mode}{mode}",
  mode: "6×/A¦6×/B¦2×/V¦2×/Z¦/S¦/Y¦/-Y¦/b",

  dir: `DIR¦2×DIR {layout}¦6×DIR {any}¦5×DIR {any}{blank}{layout}¦DIR {layout} {any} {layout}¦DIR{mark}¦DIR A¦DIR .TXT¦DIR {any} {any}
    DIR SUB {layout} {remember}↵DIR SUB¦DIR {device}`,
  layout: "5×/W¦2×/2¦2×/A¦2×/S¦/D¦/L¦/P¦/N¦/B¦/O¦/O:-S¦/OE¦/A:D¦/A-D¦/AH¦/w¦/WA¦{switch}¦3×{layout}{blank}{layout}",
  remember: "/C¦/R",

  del: `8×{eraser} {any}¦3×{eraser} {any} {answers}¦3×{eraser} {any}{blank}{sure} {answers}¦{eraser} {wild} {sure}¦{eraser} {file} {file}
    {eraser} {sure} {file}¦{eraser} *.DOC /S¦{eraser} {folder}¦{eraser} {device}`,
  eraser: "8×DEL¦2×ERASE¦ERA¦DELQ¦ERAQ",
  sure: "2×/P¦2×/C¦2×/S¦/CS¦/Q¦{switch}",
  answers: "2×<\\BIN\\YES.IN¦<\\BIN\\NO.IN",

  ren: `5×{renamer} {file} {name}¦4×{renamer} {wild} {mask}¦2×{renamer} {file} {mask}¦3×{renamer} {any} {target}¦{renamer} {any}
    {renamer} {file}{gap}{name} {switch}¦{renamer} {wild} {name}¦{renamer} {file} {name} {name}¦{renamer} SUB\\A.TXT {new}
    {renamer} {wild} {mask} {sure}`,
  renamer: "4×REN¦RENAME",
  type: "8×TYPE {file}¦2×TYPE {wild}¦3×TYPE {any}¦TYPE {file} {switch}¦TYPE {file} {file}¦TYPE \\BIN\\PAGES.IN /P¦TYPE NUL¦MORE <{file}¦MORE <\\BIN\\PAGES.IN",

  directory: `
    5×{cd} {folder}↵CD \\¦2×{cd} {folder}¦{cd}¦{cd}..¦{cd}\\¦2×{cd} {any}¦{cd} {folder} {folder}¦CD SUB↵{command}↵CD \\¦3×{md} {folder}¦{md} {any}
    {md} {name}¦3×{rd} {folder}¦{rd} {any}¦MD NEW↵RD NEW¦CD VOID.DIR↵RD \\VOID.DIR↵CD..¦{drive}¦2×TRUENAME {any}¦TRUENAME¦{md} {device}
    CD {switch}¦CD /A {folder}¦CD E:=D:\\SUB↵CD E:↵CD E:=`,
  cd: "4×CD¦CHDIR",
  md: "3×MD¦MKDIR",
  rd: "3×RD¦RMDIR",
  drive: "D:¦d:¦2×Q:¦D:\\¦1:¦D: {word}¦@:",

  echo: "8×ECHO {text}¦2×ECHO¦2×ECHO.¦4×ECHO{mark}{text}¦ECHO{gap}{state}¦ECHO {state} {word}¦ECHO {long}¦ECHO  ¦ECHO OFF↵ECHO↵ECHO ON",
  set: `8×SET {variable}={text}¦3×SET {variable}=¦2×SET¦SET {variable}¦SET{gap}{variable}{blank}={blank}{text}¦SET ={word}¦SET {variable}={long}
    SET A={long}↵SET B={long}↵SET AB={long}↵SET C={long}↵SET D={long}↵SET E={long}¦SET A=1↵SET AB=2↵SET A={word}¦SET DIRCMD={layout}
    SET TEMP={entry}↵{piped}¦SET $ON=1↵SET $OFF=2↵{command}↵DIR SUB¦SET $CLS={escaped}↵CLS¦SET PATH={paths}¦SET PROMPT={codes}`,
  escaped: "{word}¦\\033\\101¦\\9\\\\",
  path: "2×PATH¦5×PATH{gap}{paths}¦PATH;↵PATH¦PATH ;¦PATH {paths}↵PATH¦6×PATH {paths}↵{sought}",
  paths: "3×{entry}¦4×{entry};{entry}¦{entry};{entry};{entry}¦{entry};¦;{entry}¦{entry} {entry}¦{entry};;{entry}",
  entry: "4×D:\\BIN¦3×\\BIN\\TWO¦\\BIN\\¦BIN¦d:\\bin\\two\\¦D:\\NONE¦Q:\\¦D:¦..¦\\",
  prompt:
    "6×PROMPT {codes}¦PROMPT¦PROMPT{gap}{codes}¦3×PROMPT {codes}↵PROMPT $P$G¦SET PEXEC={prompter}↵PROMPT $X$G↵PROMPT $P$G",
  prompter: "\\BIN\\CODE 3¦\\BIN\\Q.BAT¦ECHO alpha¦NONE",
  codes: "{code}{code}¦3×{code}{code}{code}{code}¦{word}{code}{code}$G",
  code: "2×$P¦$G¦$N¦$D¦$T¦$V¦$L¦$B¦$Q¦$$¦$_¦$H¦$E¦$-¦$X¦$Z¦$M¦$U¦$p¦$g¦$¦ ¦{word}",

  if: "10×IF {not}{condition} {then}¦IF {not}{condition}¦IF{gap}{not}{condition}{gap}{then}¦IF {text}¦5×\\BIN\\CODE {level}↵IF {not}{levels} ECHO alpha↵IF {not}{levels} ECHO beta",
  not: "5×¦3×NOT ¦not ¦NOT NOT ",
  condition: `
    3×{word}=={word}¦3×alpha{equals}alpha¦alpha==ALPHA¦alpha==alphabeta¦alphabeta==alpha¦"{word}"=="{word}"¦""==""¦"%1"==""¦%A%==alpha
    "a b"=="a b"¦{text}=={text}¦==alpha¦alpha==¦5×EXIST {any}¦EXIST {device}¦EXIST{equals}{file}¦exist {file}¦DIREXIST {any}¦2×{levels}
    {word}{relation}{word}¦#{level}{relation}#{level}¦1=={digit} AND 2=={digit}¦1=={digit} OR 2=={digit}`,
  relation: `==¦!=¦ <> ¦>=¦ EQ `,
  equals: "3×==¦ == ¦== ¦ ==¦=¦===¦ ",
  levels:
    "8×ERRORLEVEL {level}¦ERRORLEVEL{equals}{level}¦ERRORLEVEL {word}¦ERRORLEVEL {level}x¦errorlevel 0{level}¦ERRORLEVEL -1",
  then: "9×ECHO {word}¦2×{command}¦SET A={word}¦IF {not}{condition} ECHO {word}",

  for: `12×FOR {each} IN ({items}) DO {body}¦FOR {each} IN({items})DO {body}¦for {each} in ( {items} ) do {body}¦FOR{gap}{each}{gap}IN{gap}({items}){gap}DO{gap}{body}
    FOR {each} IN ({items}) {body}¦FOR {each} ({items}) DO {body}¦FOR {each} IN {items} DO {body}¦FOR {each} IN ({items} DO {body}¦FOR {each} IN ({items}) DO
    FOR {word} IN (1) DO {body}¦FOR {each}B IN (1) DO {body}¦FOR {each} IN (ECHO REM VER) DO {each} alpha`,
  each: "%F",
  items: `4×{word} {word}¦{word}{gap}{word}{gap}{word}¦4×{wild}¦2×{wild} {any}¦¦{text}¦/alpha¦alpha/beta¦{file}`,
  body: `9×ECHO [{each}]¦ECHO {each}{each} %f %G %¦TYPE {each}¦\\BIN\\ARGS {each}¦IF EXIST {each} ECHO {each}¦DEL {each}¦SET A={each}¦CALL \\BIN\\R {each}
    \\BIN\\Q.BAT {each}¦FOR %G IN (1 2) DO ECHO {each}%G¦REN {each} *.BAK¦ECHO {each}>>N.TXT¦@ECHO {each}¦NONE`,

  program: `
    7×\\BIN\\ARGS {tail}¦2×\\BIN\\ARGS{mark}{tail}¦\\BIN\\ARGS{blank}¦\\BIN\\ARGS {long}¦9×{sought}¦2×CD \\BIN\\TWO↵{sought}↵CD \\¦2×{loader} {sought}
    {loader} \\BIN\\ARGS {tail}¦\\BIN\\CODE {level}¦\\BIN\\WIPE¦\\BIN\\STAY↵IF ERRORLEVEL 9 ECHO alpha¦\\BIN\\HUGE¦\\BIN\\VIA {then}¦\\BIN\\PASS <{any}¦{any}
    \\BIN\\ASK¦FOR {each} IN (1 2) DO \\BIN\\ASK¦ECHO alpha|\\BIN\\ASK|MORE¦SET COMSPEC=↵\\BIN\\WIPE↵SET COMSPEC=C:\\COMMAND.COM`,
  resident: `2×\\BIN\\ABROAD {order}↵DIR SUB↵{date}↵{time}¦\\BIN\\ABROAD 1↵DATE {days}.{month}.{year} <\\BIN\\ENTER.IN↵PROMPT $D↵PROMPT $P$G
    \\BIN\\ABROAD 2↵DATE {year}-{month}-{days} <\\BIN\\ENTER.IN↵DATE <\\BIN\\ENTER.IN¦\\BIN\\EXTEND↵NONE {text}`,
  order: "0¦1¦2",
  tail: "3×{any} {any}¦2×{text}¦{any}¦{switch} {any}{gap}{any}¦{gap}{word}{gap}{word}{blank}¦{any}{switch}{blank}{any}",
  sought: "8×{place}{stem}{extension}¦2×{place}{stem}{extension} {word}¦{place}{stem}{mark}",
  place: "8×¦3×\\BIN\\¦D:\\BIN\\TWO\\¦BIN\\¦D:¦.\\¦..\\¦TWO\\¦Q:¦NONE\\¦\\bin\\",
  stem: "3×P¦2×Q¦2×R¦S¦p¦NONE¦P*¦WHO¦TWO",
  extension: "8×¦.COM¦.EXE¦.BAT¦.bat¦.TXT¦.¦.C¦.CMD¦.*",
  loader: "LH¦LOADHIGH¦HILOAD¦2×CALL",

  setting:
    "3×{setter}¦4×{setter} {state}↵{setter}¦BREAK{gap}{state}↵BREAK¦VERIFY{gap}{state}↵VERIFY¦{setter} {text}¦{setter} {state} {word}¦CHCP¦CHCP {page}",
  setter: "2×BREAK¦2×VERIFY¦IDLE",
  state: "3×ON¦2×OFF¦on¦Off¦ONE¦O",
  page: "437¦850¦0¦99999¦{word}",
  date: "5×DATE {day} <\\BIN\\ENTER.IN↵DATE <\\BIN\\ENTER.IN¦2×DATE {day}¦DATE",
  day: "7×{month}-{days}-{year}¦{month}/{days}/{year}¦{month}.{days}.{year}¦{month}-{days}¦{month} {days} {year}¦{word}¦{month}-{days}-{year}{mark}",
  month: "3×1¦2×02¦3¦7¦2×12¦13¦0",
  days: "3×1¦2×09¦2×15¦28¦29¦30¦31¦32¦0",
  year: "3×93¦2×96¦80¦99¦00¦79¦1980¦1979¦2000¦2099¦2100",
  time: "7×TIME {moment} <\\BIN\\ENTER.IN↵\\BIN\\NOW¦2×TIME <\\BIN\\ENTER.IN¦TIME↵\\BIN\\NOW¦TIME {hour}:20:12↵\\BIN\\NOW↵ECHO>N.TXT↵DIR N.TXT",
  moment:
    "3×{hour}:{minute}¦4×{hour}:{minute}:{second}¦{hour}¦{hour}:{minute}:{second}.50¦2×{hour}:{minute}{half}¦{hour}.{minute}¦{word}¦{hour}:",
  hour: "0¦2×1¦09¦11¦2×12¦2×13¦23¦24",
  minute: "00¦2×5¦2×34¦58¦60",
  second: "00¦12¦21¦60",
  half: "a¦2×p¦ PM¦x",

  other: `2×VER¦2×VOL¦2×VOL {drive}¦CLS¦2×REM {text}¦PAUSE¦PAUSE {text}¦PAUSE <A.TXT¦SHIFT¦GOTO {word}¦EXIT¦CALL¦CALL {then}¦:X{word}¦{blank}¦{mark}{word}¦@{then}
    CTTY {wrong}¦CTTY {file}¦CTTY¦CTTY CON¦GOSUB {word}¦RETURN¦{long}¦\\BIN\\MAKE↵COPY BIG.DAT{modes}+{part} N.TXT¦\\BIN\\MAKE↵COPY BIG.DAT N.TXT{modes}↵DIR N.TXT`,
  shell: `5×C:\\COMMAND {start}/C{blank}{then}¦C:\\COMMAND {start}<\\BIN\\LINES.IN¦2×C:\\COMMAND {start}↵{command}↵{command}↵EXIT¦C:\\COMMAND /C \\BIN\\STATE
    C:\\COMMAND /C {sought}¦C:\\COMMAND /C¦C:\\COMMAND /E:{size}↵SET A={long}↵SET B={long}↵SET C={long}↵SET↵EXIT
    C:\\COMMAND /P{startup}↵EXIT↵{command}`,
  startup: `¦:\\BIN\\R.BAT¦:NONE`,
  full: "\\BIN\\FILL↵{writer}↵{writer}↵DEL \\FILL.DAT",
  writer: "3×{copy}¦COPY \\FILL.DAT{modes} {new}¦2×{printer}{out}{sink}¦{printer}|{filter}¦MD NEW",
  password: "COPY A.TXT N;BETA↵{guarded}↵{guarded}↵DEL N;BETA¦COPY \\BIN\\R.BAT N.BAT;BETA↵N↵N;BETA↵DEL N.BAT;BETA",
  guarded: "TYPE N¦TYPE N;BETA¦DIR N;BETA¦DEL N¦REN N M.BAK¦COPY N M.BAK¦COPY A.TXT N¦ECHO alpha>N",
  via: "2×\\BIN\\VIA {sought}¦\\BIN\\VIA \\BIN\\R {word}¦\\BIN\\VIA {for}¦\\BIN\\VIA¦\\BIN\\VIA \\BIN\\VIA VER",
  start: "6×¦2×/E:{size} ¦C:\\ ¦D:\\NONE ¦/ML ¦/MH ¦/MU ¦/M ¦/T ¦/X ¦/D ¦C: ¦/E{size} ¦C:\\ CON ¦/? ¦/e:{size} /F ",
  size: "0¦160¦256¦512¦2000¦32768¦99999¦x",
  internal: `COPY¦DIR¦DEL¦DELQ¦ERASE¦REN¦TYPE¦CD¦MD¦RD¦ECHO¦SET¦PATH¦PROMPT¦IF¦FOR¦GOTO¦CALL¦SHIFT¦BREAK¦VERIFY¦VER¦VOL¦CLS¦REM¦PAUSE¦CHCP
    CTTY¦EXIT¦TRUENAME¦HILOAD¦LH¦IDLE`,
  usage: "4×¦2× /?¦ /H¦/?¦3× {switch}¦2×{mark}¦ {any} /?",
};

/** Whole steps. No command that lists every file is piped, since DOS names a pipe's file after the clock. */
const LINES: Grammar = {
  step: "22×{command}¦4×{redirected}¦2×{piped}",
  redirected: `
    5×{printer}{blank}{out}{blank}{sink}¦{out}{sink} {printer}¦ECHO {word}{out}{sink} {word}¦{printer}>{sink}>{sink}¦{printer} {out}¦{printer} <{any}
    2×\\BIN\\PASS{blank}<{blank}{file}{blank}{out}{sink}¦\\BIN\\PASS <{file} <{file}¦2×{printer}>>{file}¦\\BIN\\ARGS {word} {out}N.TXT {word}¦REM>{sink}
    <{file} \\BIN\\PASS¦\\BIN\\R {word}>N.TXT¦IF {condition} ECHO alpha>N.TXT¦FOR {each} IN (1 2) DO ECHO {each}{out}N.TXT¦\\BIN\\PASS <<{file}`,
  printer: "6×ECHO {text}¦2×TYPE {file}¦DIR SUB¦VER¦SET A=alpha¦CD¦NONE¦COPY A.TXT M.BAK¦TYPE NONE¦\\BIN\\WHO¦CLS",
  out: "3×>¦2×>>",
  sink: "8×{new}¦3×{file}¦2×{device}¦{wrong}¦{folder}¦{mask}",
  piped: `5×{printer}{blank}|{blank}{filter}¦2×{printer}|{filter}|{filter}¦{printer}|{filter}{out}N.TXT¦{printer}|¦|{filter}¦{printer}||{filter}
    \\BIN\\PASS<{file}|{filter}¦{printer}>N.TXT|{filter}¦{printer}|{filter}<{file}¦ECHO y|DEL SUB¦IF {condition} ECHO alpha|{filter}`,
  filter: "9×\\BIN\\PASS¦MORE¦NONE¦\\BIN\\ARGS {word}¦ECHO {word}¦\\BIN\\CODE 7¦\\BIN\\Q.BAT",
  floppy: `2×DIR {disk}¦2×COPY {file} {disk}¦COPY {disk}*.TXT¦TYPE {disk}F.TXT¦DEL {disk}F.TXT¦REN {disk}F.TXT {name}¦REN A.TXT {disk}N¦MD {disk}NEW¦VOL {disk}
    CD {disk}SUB↵CD {disk}↵DIR {disk}¦{disk}↵CD↵DIR↵D:¦ECHO alpha>{disk}N¦IF EXIST {disk}F.TXT ECHO alpha¦{disk}NONE¦\\BIN\\ARGS {disk}F {disk}¦PATH {disk}\\;\\BIN↵P`,
  disk: "A:¦B:",
};

export const TYPED: Grammar = { ...OPERANDS, ...COMMANDS, ...LINES };

/** In a batch file. Every GOTO goes forward, but for a loop that SHIFT ends. "§" is a letter that no other part has. */
export const BATCH_PARTS: Grammar = {
  each: "9×%%F¦%F",
  word: `${OPERANDS.word}¦3×%1¦%2¦2×%A%`,
  gap: `${OPERANDS.gap}¦2×\t`,
  long: `${OPERANDS.long}¦{forty}{forty}{forty}{forty}{forty}{forty}{forty}¦%1%1%1%1%1%1%1%1 {forty}{forty}`,
  shell: "C:\\COMMAND /C {then}",
  part_of_batch: `
    7×{step}¦5×ECHO [%{digit}] [%{digit}] [%{digit}]¦3×ECHO {word}{percent}{word}¦3×SHIFT↵ECHO [%0] [%1] [%9]¦6×{jump}¦2×{if}¦2×{for}¦2×{echo}
    2×SET A={text}↵ECHO [%A%] [%a%]¦2×{indent}{then}¦ECHO {state}¦¦{blank}¦:X{text}¦::{text}¦REM {text}{pipe}N.TXT¦%1 %2¦CALL \\BIN\\R {parameters}¦{ending}
    :§LOOP↵IF "%1"=="" GOTO §DONE↵ECHO %1↵SHIFT↵GOTO §LOOP↵:§DONE¦CTTY NUL↵ECHO alpha↵CTTY CON¦2×{subroutine}¦2×PAUSE¦FOR %%F IN (1 2) DO PAUSE¦\\BIN\\WIPE¦2×\\BIN\\ASK¦\\BIN\\ARGS %1 %2¦ECHO {long}
    FOR %%F IN (%1 %2 beta) DO IF %%F==beta GOTO §ONE↵ECHO alpha↵:§ONE¦SHIFT↵SHIFT↵SHIFT↵ECHO [%0] [%8] [%9]¦ECHO %OS% %VER% %ERRORLEVEL% %NONE%`,
  indent: "3×@¦ ¦\t¦ @¦@ ¦@@¦,¦;¦=",
  jump: `5×GOTO {label}↵ECHO alpha↵{colon}{label}↵ECHO beta↵:§ONE↵:§LONGEST↵ECHO gamma¦2×IF {not}{condition} GOTO §TWO↵ECHO alpha↵:§TWO
    GOTO §%1↵ECHO alpha↵:§beta↵ECHO beta↵:§alpha¦GOTO §THREE↵:§THRE↵ECHO alpha↵:§THREEX↵ECHO beta↵ECHO :§THREE↵:§THREE`,
  label: "6×§ONE¦2×§one¦:§ONE¦§ONE {word}¦§ON¦§ONEX¦§LONGEST¦§LONGEST1¦§LONGEST2¦§ONE{mark}¦{gap}§ONE¦",
  colon: "6×:¦ :¦: ¦\t:¦@:",
  ending: "EXIT¦EXIT {level}¦\\BIN\\R {parameters}¦GOTO NONE¦RETURN¦GOTO",
  subroutine:
    "2×GOSUB §SUB↵ECHO beta↵GOTO §END↵:§SUB↵ECHO alpha %1↵RETURN↵:§END¦3×SWITCH §CASE1{gap}§CASE2↵GOTO §OVER↵:§CASE1↵ECHO alpha↵RETURN↵:§CASE2↵ECHO beta↵RETURN↵:§OVER¦GOSUB NONE¦:§DEEP↵GOSUB §DEEP",
  parameters: `2×¦3×{word}¦4×{word}{gap}{word}¦2×{text} {text}¦{any} {switch}¦1 2 3 4 5 6 7 8 9 10 11¦ECHO {word}¦{gap}{word}¦{word}{switch}¦{forty}`,
};

export const IN_BATCH: Grammar = { ...TYPED, ...BATCH_PARTS };

/** How a batch file is started. `{batch}` is its path. */
export const STARTS: Grammar = {
  ...TYPED,
  parameters: IN_BATCH.parameters!,
  started: `12×{batch} {parameters}¦{batch}.BAT{gap}{parameters}¦2×CALL {batch} {parameters}¦FOR %F IN (alpha beta) DO CALL {batch} %F¦C:\\COMMAND /C {batch} {parameters}
    {batch} {parameters}>N.TXT¦{batch}{mark}{word}¦IF 1==1 {batch} {parameters}`,
};
