import { readerRules } from "../../read/lint-rules/reader-rules.ts";
import type { Rule } from "../rule.ts";
import { caseCollision } from "./portability/case-collision.ts";
import { extensionLimit } from "./portability/extension-limit.ts";
import { hostKey } from "./portability/host-key.ts";
import { installerLimit } from "./portability/installer-limit.ts";
import { lfs } from "./portability/lfs.ts";
import { needsInstall } from "./portability/needs-install.ts";
import { reservedName } from "./portability/reserved-name.ts";
import { scriptLineEnds } from "./portability/script-line-ends.ts";
import { sidecarOnly } from "./portability/sidecar-only.ts";
import { skillFileCase } from "./portability/skill-file-case.ts";
import { windowsPath } from "./portability/windows-path.ts";
import { yamlForm } from "./portability/yaml-form.ts";
import { brokenLink } from "./quality/broken-link.ts";
import { cutDescription } from "./quality/cut-description.ts";
import { emptyBody } from "./quality/empty-body.ts";
import { escapingLink } from "./quality/escaping-link.ts";
import { mistypedKey } from "./quality/mistyped-key.ts";
import { nearDuplicate } from "./quality/near-duplicate.ts";
import { oversizedBody } from "./quality/oversized-body.ts";
import { sidecar } from "./quality/sidecar.ts";
import { sidecarFiles } from "./quality/sidecar-files.ts";
import { templateText } from "./quality/template-text.ts";
import { unknownRule } from "./quality/unknown-rule.ts";
import { unknownSkill } from "./quality/unknown-skill.ts";
import { unmatchedPath } from "./quality/unmatched-path.ts";
import { unmetRequirement } from "./quality/unmet-requirement.ts";
import { brokenRequirement } from "./release/broken-requirement.ts";
import { lapsedWithdrawal } from "./release/lapsed-withdrawal.ts";
import { lostMention } from "./release/lost-mention.ts";
import { removed } from "./release/removed.ts";
import { renamed } from "./release/renamed.ts";
import { unknownWithdrawal } from "./release/unknown-withdrawal.ts";
import { unmatchedWithdrawal } from "./release/unmatched-withdrawal.ts";
import { unreviewedSource } from "./release/unreviewed-source.ts";
import { versionBump } from "./release/version-bump.ts";
import { versionReused } from "./release/version-reused.ts";
import { withdrawnInPlugin } from "./release/withdrawn-in-plugin.ts";
import { withheldSkill } from "./release/withheld-skill.ts";
import { safetyRules } from "./safety/index.ts";
import { evals } from "./search/evals.ts";
import { falseMatch } from "./search/false-match.ts";
import { notFound } from "./search/not-found.ts";
import { rankDrop } from "./search/rank-drop.ts";
import { agentFrontmatter } from "./spec/agent-frontmatter.ts";
import { description } from "./spec/description.ts";
import { encoding } from "./spec/encoding.ts";
import { hooksAndServers } from "./spec/hooks-and-servers.ts";
import { metadata } from "./spec/metadata.ts";
import { name } from "./spec/name.ts";
import { nameFolder } from "./spec/name-folder.ts";
import { optionalField } from "./spec/optional-field.ts";
import { pluginManifest } from "./spec/plugin-manifest.ts";

/** In the order of the reference. The safety rules have a list of their own, since a server loads no others. */
export const allRules: Rule[] = [
  ...readerRules,
  name,
  nameFolder,
  description,
  metadata,
  optionalField,
  encoding,
  hooksAndServers,
  pluginManifest,
  agentFrontmatter,
  skillFileCase,
  sidecarOnly,
  yamlForm,
  extensionLimit,
  installerLimit,
  needsInstall,
  hostKey,
  reservedName,
  caseCollision,
  windowsPath,
  scriptLineEnds,
  lfs,
  mistypedKey,
  cutDescription,
  brokenLink,
  escapingLink,
  oversizedBody,
  emptyBody,
  templateText,
  nearDuplicate,
  sidecar,
  sidecarFiles,
  unknownRule,
  unknownSkill,
  unmatchedPath,
  unmetRequirement,
  ...safetyRules,
  versionBump,
  versionReused,
  removed,
  renamed,
  brokenRequirement,
  lostMention,
  lapsedWithdrawal,
  unknownWithdrawal,
  unmatchedWithdrawal,
  withdrawnInPlugin,
  unreviewedSource,
  withheldSkill,
  rankDrop,
  notFound,
  falseMatch,
  evals,
];
