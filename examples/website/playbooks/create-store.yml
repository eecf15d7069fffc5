# An operation's inputs arrive as variables, and set_stats gives its outputs.
- name: Create a store
  hosts: all
  gather_facts: false
  tasks:
  - name: Make its folders
    ansible.builtin.file:
      path: "{{ root }}/store-{{ engine }}/clients"
      state: directory
      mode: "0755"
  - name: Say where it is
    ansible.builtin.set_stats:
      data:
        path: "{{ root }}/store-{{ engine }}"
