import * as z from 'zod';
import type { Conversations } from '../../../app/ports/tracker';
import type { Api } from './api';
import { note, postOf } from './gitlab-shapes';
import { byNextPage } from './paging';

/** The notes of a project's issues, or of its merge requests. */
export interface Notes {
  /** In the API. */
  pathOf(number: number): string;
  /** For a browser. */
  pageOf(number: number): string;
  readonly conversations: Conversations;
}

export function notesOf(api: Api, path: string, page: string): Notes {
  const pathOf = (number: number): string => `${path}/${number}`;
  const pageOf = (number: number): string => `${page}/${number}`;
  const conversations: Conversations = {
    async comments(number) {
      const order = { order_by: 'created_at', sort: 'asc' };
      return (await api.list(`${pathOf(number)}/notes`, byNextPage(z.array(note)), order))
        .filter(({ system, position }) => !system && !position)
        .map(raw => postOf(raw, pageOf(number)));
    },
    comment: async (number, body) =>
      postOf(await api.write('POST', `${pathOf(number)}/notes`, { body }, note), pageOf(number)),
    editComment: async (number, id, body) =>
      postOf(await api.write('PUT', `${pathOf(number)}/notes/${id}`, { body }, note), pageOf(number)),
  };
  return { pathOf, pageOf, conversations };
}
