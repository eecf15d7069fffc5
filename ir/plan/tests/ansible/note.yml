- name: Append the call to the log
  hosts: all
  gather_facts: false
  tasks:
  - name: Append
    ansible.builtin.lineinfile:
      path: "{{ log }}"
      line: "{{ SCARPIA_ENTITY }} {{ SCARPIA_OPERATION }} {{ a | to_json(ensure_ascii=false) }} on {{ inventory_hostname }}"
