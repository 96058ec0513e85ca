/** An error whose message is fit to show. */
export class ApiError extends Error {
  constructor(
    message: string,
    /** 0 if the server gave no answer. */
    readonly status = 0,
    /** GraphQL's `extensions.code`. */
    readonly code?: string,
  ) {
    super(message);
  }
}

/** An error in one input. A form shows `reason` under its own label for the control named `field`. */
export class FieldError extends ApiError {
  constructor(
    readonly field: string,
    readonly reason: string,
    code?: string,
  ) {
    // Where no form has it, "filter.timeZone" reads as "time zone".
    const name = field.replace(/^.*\.|\[\d+\]/g, "").replace(/[A-Z]/g, " $&");
    super(`${name.toLowerCase()}: ${reason}`, 400, code);
  }
}

/** The body of a refusal, from GraphQL or from a route under /api/auth/. */
interface Refusal {
  errors?: { message: string; extensions?: { code?: string; field?: string } }[];
  error?: string;
  field?: string;
}

/** Returns the error that a reply holds, if any. */
export function errorIn(reply: Refusal, status: number): ApiError | undefined {
  const { message = reply.error, extensions } = reply.errors?.[0] ?? {};
  const { code, field = reply.field } = extensions ?? {};
  if (!message) return undefined;
  return field
    ? new FieldError(field, message.slice(`${field}: `.length), code)
    : new ApiError(message, status, code);
}

/** Whether the same request may well work if it is sent again. */
export function isPassing(error: unknown): boolean {
  return error instanceof ApiError && (error.status === 0 || error.status === 429 || error.status >= 500);
}
