import { once } from 'node:events';
import { createServer, request as send } from 'node:http';
import { onTestFinished } from 'vitest';

/** An HTTP proxy for one test. It forwards only to loopback, and notes and refuses each tunnel. */
export async function proxyServer() {
  const requests = [];
  const note = ({ method, url, headers }) =>
    requests.push({ method, url, login: headers['proxy-authorization'] });
  const server = createServer((request, response) => {
    note(request);
    const { port, pathname, search } = new URL(request.url);
    const { method, headers } = request;
    const onward = send({ host: '127.0.0.1', port, path: pathname + search, method, headers }, answer =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    request.pipe(onward).on('error', () => response.destroy());
  });
  server.on('connect', (request, socket) => {
    note(request);
    socket.on('error', () => undefined).end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { requests, url: `http://127.0.0.1:${server.address().port}` };
}
