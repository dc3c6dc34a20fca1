// Sluice's additions to the Language Server Protocol. This is the client's only import from the server.
export * from './lsp/messages/authoring';
export * from './lsp/messages/checks';
export * from './lsp/messages/findings';
export * from './lsp/messages/insight';
export * from './lsp/messages/related-tests';
export * from './lsp/messages/review';
export * from './lsp/messages/reviewing';
export * from './lsp/messages/runs';
export * from './lsp/messages/setup';
export * from './lsp/messages/trackers';
export * from './extras/learning/lsp/messages';
export * from './extras/metrics/lsp/messages';
export * from './extras/publishing/lsp/messages';
export * from './extras/trackers/lsp/messages';
