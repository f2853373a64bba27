import type { CommandGroup } from '../command-group.ts';

export const agentCommands: CommandGroup = {
  heading: 'Agents',
  commands: {
    wrap: () => import('../commands/wrap.ts'),
    context: () => import('../commands/context.ts'),
    resume: () => import('../commands/resume.ts'),
    blame: () => import('../commands/blame.ts'),
    fix: () => import('../commands/fix.ts'),
    how: () => import('../commands/how.ts'),
    install: () => import('../commands/install.ts'),
    uninstall: () => import('../commands/uninstall.ts'),
    hook: () => import('../commands/hook.ts'),
  },
};
