import type { RiskLevel } from '../../../core/base/levels';
import type { Criteria, PackIdentity, TestPack } from '../../../core/model/criteria';
import type { Glob, PathSet } from '../../../core/model/rule';

// It holds no time, folder name or position, so that only a change to a pack's meaning alters it.

export interface PackName {
  readonly pack_id: string;
  readonly version: string;
  readonly file: string;
}

export interface Paths {
  readonly triggers: readonly string[];
  readonly excludes: readonly string[];
}

export interface PacksReport {
  readonly perspective_packs: readonly PackName[];
  readonly perspectives: readonly (Paths & {
    readonly id: string;
    readonly name: string;
    readonly activation: string | null;
    readonly risk_level: RiskLevel | null;
    readonly description: string | null;
    readonly focus: readonly string[];
    readonly standards: readonly string[];
    readonly settled_by_tools: readonly string[];
  })[];
  readonly risk_rules: readonly (Paths & {
    readonly level: RiskLevel | null;
    readonly reason: string | null;
  })[];
  readonly test_packs: readonly (PackName &
    Pick<TestPack, 'min' | 'max' | 'fallback'> & {
      readonly change_classes: readonly (Paths & {
        readonly id: string;
        readonly required: readonly string[];
        readonly recommended: readonly string[];
        readonly not_applicable: readonly string[];
      })[];
      readonly patterns: readonly {
        readonly id: string;
        readonly name: string;
        readonly evidence_level: string;
        readonly techniques: readonly string[];
        readonly proves: string | null;
        readonly does_not_prove: string | null;
        readonly command: string | null;
      }[];
    })[];
}

const texts = (globs: readonly Glob[]): string[] => globs.map(({ text }) => text);
const pathsOf = ({ triggers, excludes }: PathSet): Paths => ({
  triggers: texts(triggers),
  excludes: texts(excludes),
});
const nameOf = ({ id, version, file }: PackIdentity): PackName => ({ pack_id: id, version, file });

/** The packs in force, with whatever they inherit filled in. */
export function reportPacks({ rules, perspectivePacks, riskRules, testPacks }: Criteria): PacksReport {
  return {
    perspective_packs: perspectivePacks.map(nameOf),
    perspectives: rules
      .filter(({ kind }) => kind === 'perspective')
      .map(({ id, name, activation, riskLevel, guidance, ...paths }) => ({
        id,
        name,
        ...pathsOf(paths),
        activation: activation.kind === 'paths' ? null : activation.reason,
        risk_level: riskLevel ?? null,
        description: guidance.description ?? null,
        focus: guidance.focus ?? [],
        standards: guidance.standards ?? [],
        settled_by_tools: guidance.settledByTools ?? [],
      })),
    risk_rules: riskRules.map(rule => ({
      level: rule.level ?? null,
      reason: rule.reason ?? null,
      ...pathsOf(rule),
    })),
    test_packs: testPacks.map(pack => ({
      ...nameOf(pack),
      min: pack.min,
      max: pack.max,
      fallback: pack.fallback,
      change_classes: pack.classes.map(({ id, required, recommended, notApplicable, ...paths }) => ({
        id,
        ...pathsOf(paths),
        required,
        recommended,
        not_applicable: notApplicable,
      })),
      patterns: pack.patterns.map(
        ({ id, name, evidenceLevel, techniques, proves, doesNotProve, command }) => ({
          id,
          name,
          evidence_level: evidenceLevel,
          techniques,
          proves: proves ?? null,
          does_not_prove: doesNotProve ?? null,
          command: command ?? null,
        }),
      ),
    })),
  };
}
