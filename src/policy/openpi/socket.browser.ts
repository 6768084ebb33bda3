export function openSocket(url: string, apiKey: string | undefined): WebSocket {
  if (apiKey !== undefined) throw new Error("a browser cannot send api_key; use the command line or a relay");
  return new WebSocket(url);
}
