"""A page's forms: which one searches, and the request that submits one."""
