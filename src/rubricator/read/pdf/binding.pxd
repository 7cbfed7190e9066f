cimport cython

@cython.final
cdef class Function:
    cdef size_t _address
    cpdef Py_ssize_t number(self, Py_ssize_t first, Py_ssize_t second=*, Py_ssize_t third=*, Py_ssize_t fourth=*) noexcept
    cpdef Py_ssize_t handle(self, Py_ssize_t first, Py_ssize_t second=*, Py_ssize_t third=*) noexcept
    cpdef void ask(self, Py_ssize_t handle) noexcept
    cpdef void ask_at(self, Py_ssize_t handle, Py_ssize_t index) noexcept

cpdef Py_ssize_t scratch_address() noexcept
cpdef bytes scratch_bytes(Py_ssize_t count)
cpdef Py_ssize_t scratch_int(Py_ssize_t index) noexcept
cpdef double scratch_float(Py_ssize_t index) noexcept
cpdef double scratch_double(Py_ssize_t index) noexcept
