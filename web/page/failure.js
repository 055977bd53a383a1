/** A request that was not answered as it asked. */
export class Failure extends Error {
  /**
   * @param {string} reason
   * @param {number} status as in HTTP, or 0 if no answer came
   */
  constructor(reason, status) {
    super(reason);
    this.status = status;
  }

  /** Whether the user is offered another try. 424 is a static site's download that failed or was cancelled. */
  get isWorthAnotherTry() {
    return this.mayPass || this.status === 424;
  }

  /** Whether the same request may do better in a moment. */
  get mayPass() {
    return [0, 408, 429].includes(this.status) || (this.status >= 500 && this.status !== 507);
  }
}
