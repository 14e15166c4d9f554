// The one place that names the versions of the MCP SDK and of the schema library that it takes.
// The SDK's package maps `x.js` to the types `x.js.d.ts`, which don't exist, so the types are named apart.

// @ts-types="npm:@modelcontextprotocol/sdk@1.32.3/server/mcp"
export { McpServer } from "npm:@modelcontextprotocol/sdk@1.32.3/server/mcp.js";
// @ts-types="npm:@modelcontextprotocol/sdk@1.32.3/server/stdio"
export { StdioServerTransport } from "npm:@modelcontextprotocol/sdk@1.32.3/server/stdio.js";
// @ts-types="npm:@modelcontextprotocol/sdk@1.32.3/types"
export {
  type CallToolResult,
  ErrorCode,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  McpError,
  ReadResourceRequestSchema,
  type Resource,
  SubscribeRequestSchema,
  UnsubscribeRequestSchema,
} from "npm:@modelcontextprotocol/sdk@1.32.3/types.js";
export { z } from "npm:zod@4.6.7";
