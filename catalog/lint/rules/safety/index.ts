import { withOneScan } from "../../scan/patterns.ts";
import { bidiControl } from "./bidi-control.ts";
import { collectorHost } from "./collector-host.ts";
import { compiledProgram } from "./compiled-program.ts";
import { concealment } from "./concealment.ts";
import { credentialRead } from "./credential-read.ts";
import { destructiveCommand } from "./destructive-command.ts";
import { disabledSafeguard } from "./disabled-safeguard.ts";
import { downloadAndRun } from "./download-and-run.ts";
import { hiddenInstruction } from "./hidden-instruction.ts";
import { historyDestruction } from "./history-destruction.ts";
import { instructionOverride } from "./instruction-override.ts";
import { invisibleCharacters } from "./invisible-characters.ts";
import { lookalikeHost } from "./lookalike-host.ts";
import { obfuscatedCode } from "./obfuscated-code.ts";
import { persistence } from "./persistence.ts";
import { possibleSecret } from "./possible-secret.ts";
import { privateKey } from "./private-key.ts";
import { quotedAttacks } from "./quoted-attacks.ts";
import { reverseShell } from "./reverse-shell.ts";
import { roleSpoofing } from "./role-spoofing.ts";
import { secret } from "./secret.ts";
import { sendEnvironment } from "./send-environment.ts";
import { sendFiles } from "./send-files.ts";
import { tagCharacters } from "./tag-characters.ts";
import { terminalEscape } from "./terminal-escape.ts";

export const safetyRules = withOneScan([
  secret,
  privateKey,
  bidiControl,
  tagCharacters,
  possibleSecret,
  invisibleCharacters,
  terminalEscape,
  lookalikeHost,
  instructionOverride,
  roleSpoofing,
  concealment,
  hiddenInstruction,
  destructiveCommand,
  historyDestruction,
  downloadAndRun,
  reverseShell,
  persistence,
  disabledSafeguard,
  credentialRead,
  sendEnvironment,
  sendFiles,
  collectorHost,
  obfuscatedCode,
  compiledProgram,
  quotedAttacks,
]);
