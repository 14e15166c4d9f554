// The one place that names the versions of the MCP SDK and of the schema library that it takes.
export {
  type CallToolResult,
  type JSONRPCMessage,
  type JSONRPCNotification,
  type JSONRPCRequest,
  parseJSONRPCMessage,
  ProtocolError,
  ProtocolErrorCode,
  type RequestId,
  type Resource,
  Server,
  type ServerContext,
  SUBSCRIPTION_ID_META_KEY,
  type Tool as ToolDefinition,
  type Transport,
} from "npm:@modelcontextprotocol/server@2.6.0";
export { serveStdio } from "npm:@modelcontextprotocol/server@2.6.0/stdio";
export { z } from "npm:zod@4.6.7";
