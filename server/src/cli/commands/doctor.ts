import type { Command } from 'commander';
import type { HealthReport } from '../../core/setup/health';
import { formatOption } from '../options';
import { type Session, exitCodes } from '../session';
import { type Style, plain } from '../text/style';
import { table } from '../text/table';

export function addDoctor(program: Command, session: Session): void {
  program
    .command('doctor')
    .description('check the set-up, and say how to fix it')
    .addOption(formatOption())
    .action(async () => {
      const { doctor } = await import('../../app/setup/doctor');
      const report = await doctor(session.host, session.directory);
      session.present(report, healthText);
      if (report.health_status === 'UNHEALTHY') session.exitCode = exitCodes.errors;
    });
}

function healthText({ health_status, checks }: HealthReport, style: Style): string[] {
  const labels = {
    ok: style.green('ok'),
    not_set_up: style.dim('not set up'),
    warning: style.yellow('warning'),
    failed: style.red('failed'),
  };
  const headings = {
    HEALTHY: style.green('Healthy'),
    DEGRADED: style.yellow('Degraded'),
    UNHEALTHY: style.red('Unhealthy'),
  };
  return [
    style.bold(headings[health_status]),
    ...table(
      checks.flatMap(({ name, status, message, fix }) => [
        [name, labels[status], plain(message)],
        ...(fix === null ? [] : [['', '', style.cyan(plain(fix))]]),
      ]),
    ),
  ];
}
