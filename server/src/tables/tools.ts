import { proposeCaseTool } from '../extras/growth/mcp/tool';
import type { Tool } from '../mcp/tool';
import { tools as own } from '../mcp/tools';

export const tools: Readonly<Record<string, Tool>> = { ...own, propose_case: proposeCaseTool };
